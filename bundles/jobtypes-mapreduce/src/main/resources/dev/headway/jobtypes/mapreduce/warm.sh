# Has a warm JVM run one task, and stands for it: this prints the task's output, ends as the task does, and
# takes the JVM along when it is killed.
#
# usage: sh warm.sh POOL REQUEST JAR COPY COMMAND...
#
# COMMAND needs JAR, which is made from COPY if it is missing.
# POOL holds a folder for each JVM that COMMAND has started, with:
#
#   idle       a token. Whoever removes it has the JVM
#   requests   a pipe to it
#   replies    a pipe from it, which closes when it is gone: begun, and then again, last, failed or ended CODE
#   output     a pipe for what the task prints
#   pid, log   its session, and what it prints between tasks

pool=$1
request=$2
[ -e "$3" ] || { cp "$4" "$3.$$" && mv -f "$3.$$" "$3"; } || exit
shift 4
most_idle=10
jvm=
is_ours=

if ! command -v setsid >/dev/null || [ ! -d /proc/self ]; then
  mkdir -p "$request.cwd" && cd "$request.cwd" && exec "$@" "$request"
  exit
fi

# The pid in a folder from before a reboot may be a stranger's, so only a JVM that has been heard is killed.
discard() {
  if [ -n "$is_ours" ] && read -r pid <"$jvm/pid"; then
    # Landlock allows no signal to a JVM that another supervisor started. It ends when its folder goes.
    kill -KILL "-$pid" "$pid" 2>/dev/null || rm -rf "$jvm"
    cat <&5 >/dev/null
  fi
  [ -z "$jvm" ] || rm -rf "$jvm"
  jvm=
  is_ours=
}
trap 'discard; exit 143' TERM

# Opening a pipe for one direction would wait for the other end.
connect() {
  exec 3<>"$jvm/requests" 4<>"$jvm/replies" 6<>"$jvm/output"
  exec 5<"$jvm/replies" 7<"$jvm/output"
}

ask() {
  exec 4>&-
  printf '%s %s\n' $$ "$request" >&3
  read -r reply <&5
}

reuse() {
  for token in "$pool"/*/idle; do
    if rmdir "$token" 2>/dev/null; then
      jvm=${token%/idle}
      connect
      if ask && [ "$reply" = begun ]; then
        is_ours=yes
        return
      fi
      discard
    fi
  done
  return 1
}

# An idle JVM ends when its folder goes.
make_room() {
  set -- "$pool"/../../*/*/*/idle
  if [ $# -ge $most_idle ] && rmdir "$1" 2>/dev/null; then
    rm -rf "${1%/idle}"
  fi
}

start() {
  mkdir -p "$pool" && make_room
  jvm=$(mktemp -d "$pool/XXXXXX") && mkdir "$jvm/cwd" &&
    mkfifo "$jvm/requests" "$jvm/replies" "$jvm/output" || exit
  connect
  (
    cd "$jvm/cwd" || exit
    # The limit marks this run's processes. This value says that the JVM serves other runs too.
    # shellcheck disable=SC3045 # Each shell has one of the two.
    ulimit -S -w 1000000000000000000 2>/dev/null || ulimit -S -x 1000000000000000000 2>/dev/null
    # shellcheck disable=SC2016 # It is for the inner shell.
    setsid sh -c '"$@" <>../requests; echo "ended $?" >&4; kill -KILL 0' sh "$@" &
    echo $! >../pid
  ) >"$jvm/log" 2>&1 3>&- 5<&- 6>&- 7<&-
  is_ours=yes
  ask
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
