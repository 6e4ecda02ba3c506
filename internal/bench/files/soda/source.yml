type: << .Engine >>
name: bench
connection:
<<- if eq .Engine "duckdb" >>
  database: << quote .Path >>
  read_only: true
<<- else >><< with .Server >>
  host: << quote .Host >>
  port: << .Port >>
  user: << quote .User >>
  password: << quote .Password >>
  database: << quote .Database >>
<<- end >><< end >>
