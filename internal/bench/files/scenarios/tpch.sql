CALL dbgen(sf = << .Scale >>);

DROP TABLE partsupp;

DROP TABLE supplier;
