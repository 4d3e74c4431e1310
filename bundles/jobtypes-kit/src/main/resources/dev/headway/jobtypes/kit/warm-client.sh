# Runs one job in a warm JVM, and stands for that JVM in the attempt: it prints the job's output,
# exits with the job's result, and outlasts the JVM if the attempt is killed.
#
# usage: sh warm-client.sh FOLDER KEY FILES JOB COMMAND...
#
# JOB is the file that describes the job. An idle JVM with the same KEY runs it. If there is none,
# FILES is copied to FOLDER, and COMMAND starts a JVM. The other JVMs' folders are beside FOLDER,
# and each contains:
#
#   idle.KEY    a token. The process that removes it has claimed the JVM
#   requests    a pipe to the JVM, which exits if the pipe is deleted
#   replies     a pipe from the JVM, which closes when its session has ended. It carries "begun",
#               and then "again" (succeeded, reusable), "last" (succeeded), "failed" or "ended CODE"
#   output      a pipe for what the job prints
#   variables   the job's environment, until the JVM has read it

folder=$1
token=idle.$2.$HEADWAY_WARM_KEY
files=$3
job=$4
shift 4
jvm=
reply=

# The limit on file locks marks an attempt's processes. The JVM takes it on while it runs the job.
# shellcheck disable=SC3045 # Each shell supports one of the two options.
marker=$(ulimit -S -w 2>/dev/null || ulimit -S -x)

# Opens each pipe for both directions first, because opening one end blocks until the other is open.
connect() {
  exec 3<>"$jvm/requests" 4<>"$jvm/replies" 6<>"$jvm/output"
  exec 5<"$jvm/replies" 7<"$jvm/output"
  exec 8>"$jvm/output"
  # A killed job still has things to say, such as whether its statement was cancelled.
  (trap '' TERM && exec cat) <&7 3>&- 4>&- 5<&- 6>&- 8>&- &
  relay=$!
  exec 6>&- 7<&-
}

send_request() {
  exec 4>&-
  cat "/proc/$$/environ" >"$jvm/variables" || { discard; exit 1; }
  printf '%s %s\n' "$marker" "$job" >&3
  read -r reply <&5
}

# Waits for the rest of the output. Fails if a process that the job started keeps the pipe open.
drain() {
  exec 8>&-
  tries=0
  while jobs >/dev/null && kill -0 "$relay" 2>/dev/null; do
    tries=$((tries + 1))
    if [ "$tries" -gt 2000 ]; then
      kill -KILL "$relay"
      return 1
    fi
    sleep 0.002
  done
}

# Ends the JVM, and waits until its session is gone.
discard() {
  if [ -n "$jvm" ]; then
    rm -f "$jvm/requests"
    exec 4>&-
    cat <&5 >/dev/null
    drain
    rm -rf "$jvm"
  fi 2>/dev/null
  jvm=
}

reuse() {
  for idle in "${folder%/*}"/*/"$token"; do
    if [ -p "${idle%/*}/requests" ] && rmdir "$idle" 2>/dev/null; then
      jvm=${idle%/*}
      connect
      if send_request && [ "$reply" = begun ]; then
        return
      fi
      discard
    fi
  done
  return 1
}

start() {
  mkdir -p "${folder%/*}" && rm -rf "$folder" && (umask 077 && cp -R "$files" "$folder") &&
    mkfifo "$folder/requests" "$folder/replies" "$folder/output" || exit
  jvm=$folder
  connect
  (
    # Without the markers of this attempt, the session is not killed with its run.
    # shellcheck disable=SC2046 # The names are split into words on purpose.
    unset $(env | sed -n 's/^\(HEADWAY_ATTEMPT_[A-Za-z0-9_]*\)=.*/\1/p')
    # shellcheck disable=SC3045 # Each shell supports one of the two options.
    ulimit -S -w 1000000000000000000 || ulimit -S -x 1000000000000000000
    setsid sh "$jvm/warm-session.sh" "$marker" "$@" &
  ) >/dev/null 2>&1 3>&- 5<&-
  send_request
}

trap 'discard; exit 143' TERM
reuse || start "$@"
[ "$reply" != begun ] || read -r reply <&5

if [ "$reply" = again ] && drain; then
  mkdir "$jvm/$token" 2>/dev/null
  exit 0
fi
discard
case $reply in
  again | last) exit 0 ;;
  failed) exit 1 ;;
  "ended "*) code=${reply#ended } ;;
  *) code=137 ;;
esac
echo "Error: The JVM ended with code $code before its work was done"
exit $((code == 0 ? 1 : code))
