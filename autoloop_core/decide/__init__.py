"""Pure decisions: state, input and the time go in, and facts come out."""
