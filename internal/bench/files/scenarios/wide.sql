CREATE TABLE wide AS
SELECT<< range $i := 500 >><< if $i >>,<< end >>
  << if eq (mod $i 5) 0 >>'a' || hash(n, << $i >>) % 4<< else if eq (mod $i 5) 1 >>(hash(n, << $i >>) % 1000)::INTEGER
  <<- else >>hash(n, << $i >>) % 100000 / 100.0<< end >> AS c<< $i >>
<<- end >>
FROM range((100000 * << .Scale >>)::BIGINT) AS numbers(n);
