# Kills the jobs of a local run and deletes its folder, if the run's own process dies without doing
# so.
#
# usage: sh watchdog.sh FOLDER VARIABLE_PREFIX GRACE_SECONDS
#
# Standard input has one line with the marker number of each run that starts jobs, a line
# "finally COMMAND" for what signals do not end, and the line "done" at a normal exit.

folder=$1
prefix=$2
grace=$3
numbers=none
commands=:

while read -r line; do
  case $line in
    "done") exit ;;
    "finally "*) commands="$commands; ${line#finally }" ;;
    *) numbers="$numbers|$line" ;;
  esac
done

# Sends a signal to all the jobs' processes. Fails if there are none.
signal() {
  pids=$(
    {
      grep -lsE "^Max file locks +($numbers)[0-9]{9} " /proc/[0-9]*/limits
      grep -lsz "^$prefix" /proc/[0-9]*/environ
    } | cut -d / -f 3 | sort -u
  )
  [ -n "$pids" ] || return
  # shellcheck disable=SC2086 # The pids are split into words on purpose.
  kill "-$1" $pids
  return 0
}

# The stop file prevents an attempt from starting any further command.
for script in "$folder"/worker/attempts/*.sh; do
  true >"${script%.sh}.stop"
done

signal TERM
ticks=$((grace * 10))
while [ "$ticks" -gt 0 ] && signal 0; do
  sleep 0.1
  ticks=$((ticks - 1))
done
for _ in 1 2 3 4 5; do
  signal KILL || break
  sleep 0.1
done
eval "$commands"
chmod -R u+rwX "$folder"
rm -rf "$folder"
signal KILL
