name: bench
profile: bench
flags:
  send_anonymous_usage_stats: false
data_tests:
  +where: ds = '2027-01-02'
