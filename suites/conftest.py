# Studies are slow. Name one to run it: `sumgate run suites/studies/NAME.suite.yaml`.
collect_ignore = ["studies"]
