# Fails if the last MapReduce job in a log of Hadoop's client did not succeed.
#
# usage: sh driver-check.sh LOG

last=$(grep -asE '^Job job_[^ ]+ (completed successfully|failed with state)' "$1" | tail -n 1)
case $last in
  *' failed with state '*)
    printf '\036headway ERROR The driver exited with 0, but its last MapReduce job did not succeed. %s\n' "${last% due to: NA}"
    exit 1
    ;;
esac
