# The model learns from results itself (gpfir, lwpls, auto)
kind: model
