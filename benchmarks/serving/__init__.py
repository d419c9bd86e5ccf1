"""The load generator of benchmarks/server.py. It runs beside oTree, and never imports beliefkit."""
