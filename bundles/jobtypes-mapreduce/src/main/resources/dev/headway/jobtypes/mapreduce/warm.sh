# Runs one task in a warm JVM, and acts as the JVM's proxy for the worker: it prints the task's
# output, exits with the task's result, and kills the JVM if it is killed itself.
#
# usage: sh warm.sh POOL REQUEST JAR COPY COMMAND...
#
# COMMAND starts a JVM. It needs JAR, which is copied from COPY if it is missing. POOL has a folder
# for each JVM that COMMAND has started, which contains:
#
#   idle       a token. The process that removes it has claimed the JVM
#   requests   a pipe to the JVM
#   replies    a pipe from the JVM, which closes when it exits. It carries "begun", and then "again"
#              (succeeded, reusable), "last" (succeeded, not reusable), "failed" or "ended CODE"
#   output     a pipe for what the task prints
#   pid, log   the JVM's session id, and its output between tasks

pool=$1
request=$2
[ -e "$3" ] || { cp "$4" "$3.$$" && mv -f "$3.$$" "$3"; } || exit
shift 4
max_idle=10
jvm=
is_pid_trusted=

if ! command -v setsid >/dev/null || [ ! -d /proc/self ]; then
  mkdir -p "$request.cwd" && cd "$request.cwd" && exec "$@" "$request"
  exit
fi

# Kills the JVM and deletes its folder. After a reboot the recorded pid may belong to another
# process, so the kill is sent only to a JVM that this script has started or that has replied.
discard() {
  if [ -n "$is_pid_trusted" ] && read -r pid <"$jvm/pid"; then
    # Landlock blocks signals to a JVM that another supervisor started. That JVM exits by itself
    # when its folder is deleted.
    kill -KILL "-$pid" "$pid" 2>/dev/null || rm -rf "$jvm"
    cat <&5 >/dev/null
  fi
  [ -z "$jvm" ] || rm -rf "$jvm"
  jvm=
  is_pid_trusted=
}
trap 'discard; exit 143' TERM

# Opens each pipe for both directions first, because opening one end blocks until the other is open.
connect() {
  exec 3<>"$jvm/requests" 4<>"$jvm/replies" 6<>"$jvm/output"
  exec 5<"$jvm/replies" 7<"$jvm/output"
}

send_request() {
  exec 4>&-
  printf '%s %s\n' $$ "$request" >&3
  read -r reply <&5
}

reuse() {
  for token in "$pool"/*/idle; do
    if rmdir "$token" 2>/dev/null; then
      jvm=${token%/idle}
      connect
      if send_request && [ "$reply" = begun ]; then
        is_pid_trusted=yes
        return
      fi
      discard
    fi
  done
  return 1
}

# Evicts one idle JVM if there are too many. A JVM exits when its folder is deleted.
evict_idle_jvm() {
  set -- "$pool"/../../*/*/*/idle
  if [ $# -ge $max_idle ] && rmdir "$1" 2>/dev/null; then
    rm -rf "${1%/idle}"
  fi
}

start() {
  mkdir -p "$pool" && evict_idle_jvm
  jvm=$(mktemp -d "$pool/XXXXXX") && mkdir "$jvm/cwd" &&
    mkfifo "$jvm/requests" "$jvm/replies" "$jvm/output" || exit
  connect
  (
    cd "$jvm/cwd" || exit
    # The limit on file locks marks a run's processes. This value marks the JVM as shared between
    # runs.
    # shellcheck disable=SC3045 # Each shell supports one of the two options.
    ulimit -S -w 1000000000000000000 2>/dev/null || ulimit -S -x 1000000000000000000 2>/dev/null
    # shellcheck disable=SC2016 # The inner shell expands these.
    setsid sh -c '"$@" <>../requests; echo "ended $?" >&4; kill -KILL 0' sh "$@" &
    echo $! >../pid
  ) >"$jvm/log" 2>&1 3>&- 5<&- 6>&- 7<&-
  is_pid_trusted=yes
  send_request
}

reuse || start "$@"
if [ "$reply" = begun ]; then
  cat <&7 3>&- 5<&- 6>&- &
  read -r reply <&5
  exec 6>&-
  wait
fi

case $reply in
  again) exec mkdir "$jvm/idle" ;;
  last) status=0 ;;
  failed) status=1 ;;
  *)
    cat "$jvm/log"
    echo "Error: The task's JVM ${reply:-was killed}" | sed 's/ended \(.*\)/ended with code \1 before the task was done/'
    status=1
    ;;
esac
discard
exit "$status"
