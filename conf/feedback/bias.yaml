# Add a filtered residual of the results that have arrived
kind: bias
