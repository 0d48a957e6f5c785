# Checks that only a purpose-built test server can pass. Any other failure fails the run, and so
# does one of these passing.
server:
  # These call the suite's own fixture tools.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  - server-stateless:sep-2575-server-no-log-without-loglevel
