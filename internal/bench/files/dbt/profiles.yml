bench:
  target: bench
  outputs:
    bench:
      type: << .Engine >>
      threads: << .Cores >>
<<- if eq .Engine "duckdb" >>
      path: << quote .Path >>
      config_options: {access_mode: read_only}
<<- else >><< with .Server >>
      host: << quote .Host >>
      port: << .Port >>
      user: << quote .User >>
      password: << quote .Password >>
      dbname: << quote .Database >>
      schema: public
<<- end >><< end >>
