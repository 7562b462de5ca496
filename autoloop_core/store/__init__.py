"""The log, its projections and the queries over them."""
