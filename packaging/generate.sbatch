#!/bin/bash
# Generates one part for each task of a Slurm array, and then merges them:
#
#   job=$(sbatch --parsable --array=0-51 generate.sbatch 52 push-v1 /shared/push-v1 --set seed=7)
#   sbatch --dependency=afterok:$job generate.sbatch 52 push-v1 /shared/push-v1
#
# The count of parts is an argument so that a few can be run again, as with --array=3,17.
#SBATCH --job-name=demoforge
#SBATCH --cpus-per-task=4
#SBATCH --mem=2G
#SBATCH --requeue
set -euo pipefail
parts=${1:?the count of parts} pipeline=${2:?a pipeline} output=${3:?the output folder}
shift 3
scratch=${output%/}.parts-$parts
workers=${SLURM_CPUS_PER_TASK:-1}

if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
  exec demoforge generate "$pipeline" -o "$scratch/$SLURM_ARRAY_TASK_ID" \
    --part "$SLURM_ARRAY_TASK_ID/$parts" --workers "$workers" "$@"
fi
folders=()
for ((part = 0; part < parts; ++part)); do folders+=("$scratch/$part"); done
demoforge merge "${folders[@]}" -o "$output" --workers "$workers"
rm -r "$scratch"
