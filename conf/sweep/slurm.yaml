# @package _global_
# Run a sweep as a Slurm job array; needs tracking.uri of an MLflow server
defaults:
  - override /hydra/launcher: submitit_slurm

sweep:
  cpus: 1
  minutes: 120
hydra:
  mode: MULTIRUN
  launcher:  # also partition, mem_gb, gpus_per_node, array_parallelism...
    cpus_per_task: ${sweep.cpus}
    timeout_min: ${sweep.minutes}
