server:
  type: simple
  connector:
    type: http
    bindHost: 127.0.0.1
