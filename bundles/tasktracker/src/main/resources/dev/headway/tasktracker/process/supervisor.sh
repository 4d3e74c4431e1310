# Runs attempts, one at a time, for a worker that may die at any moment.
#
# usage: sh supervisor.sh TOKEN FOLDER OWN_FOLDER SHARED_FOLDER LOG_LIMIT 2>>OWN_FOLDER/out
#
# It starts in FOLDER. SHARED_FOLDER is relative to that, so an exit is recorded even if both have moved.
#
# Reads the name of an attempt from standard input, claims it, runs FOLDER/NAME.sh, and echoes the
# name once all its output is in SHARED_FOLDER/NAME.out. Without a worker it finishes the attempt and
# exits. SHARED_FOLDER/NAME.claim gains one line for each fact that a later worker needs:
#
#   supervisor PID TOKEN   who made the claim
#   session PID            a command has started, as the leader of a new session
#   leftovers              some command's background processes outlived the last command
#   exit CODE              the last command has ended
#   lost                   some output could not be written
#   synced                 no worker was there, and what the job wrote is on the disk
#
# A job writes to a pipe and not to the file, or its "echo x >/dev/stderr" would empty the file. One
# copier.sh serves many attempts, and its file is lent to each as NAME.out.
#
# The script sets headway_number, the attempt's mark. Every name here starts with headway_, so that none
# can overwrite a variable that jobs inherit.

headway_token=$1
headway_folder=$2
headway_own=$3
headway_shared=$4
headway_limit=$5

# With noclobber the file is created only if it is absent, in one system call.
headway_claim() {
  set -C
  true >"$headway_record"
  headway_claimed=$?
  set +C
  [ "$headway_claimed" -eq 0 ] || return
  # On a full disk the claim is given up, so that the worker can try again.
  echo "supervisor $$ $headway_token" >>"$headway_record" || ! rm -f "$headway_record"
}

# Adds a remark of Headway's to the job's output: a level, then the text.
headway_note() {
  printf '\036headway %s\n' "$1"
}

# Precedes each command, in the subshell that will become that command. A subshell's $$ is its
# parent's pid, so it finds its own through /proc.
headway_enter() {
  [ ! -e "$headway_attempt.stop" ] || exit 143
  if cd -P /proc/self 2>/dev/null; then
    echo "session ${PWD##*/}" >>"$headway_folder/$headway_record"
  fi
  cd "$1" && unset OLDPWD
}

headway_finish() {
  while read -r headway_fact headway_value; do
    if [ "$headway_fact" = session ] && kill -0 "-$headway_value" 2>/dev/null; then
      echo leftovers
    fi
  done <"$headway_record"
  echo "exit $1"
}

# Where /proc allows it, the job gets the copier's own input. Whoever opens a named pipe again, as
# /dev/stderr, would wait for ever once the copier has gone.
headway_open_pipe() {
  exec 3>"$headway_own/job"
  [ ! -p "/proc/$headway_copier/fd/0" ] || exec 3>"/proc/$headway_copier/fd/0"
}

headway_start_copying() {
  headway_left=256
  exec 3>&-
  : | (cd "$headway_own" && exec /bin/sh "${0%/*}/copier.sh" "$headway_left" "$headway_limit") >&4 &
  headway_copier=$!
  headway_open_pipe
  headway_is_copying
}

# Listing the jobs makes the shell notice one that has died.
headway_is_copying() {
  jobs >/dev/null
  kill -0 "$headway_copier"
}

headway_await_output() {
  exec 3>&-
  headway_is_copying || exit
  # The worker ends this wait with TERM, if a daemon holds the pipe.
  true >"$headway_own/gate" || exit
  if [ -e "$headway_own/overflowed" ]; then
    [ ! -e "$headway_own/lost" ] || echo lost >>"$headway_record"
    exit
  fi
}

# With a worker there, the worker does this later, for many attempts at once.
headway_sync() {
  sync -f "$headway_shared" && echo synced >>"$headway_record"
}

headway_get_ready() {
  headway_left=$((headway_left - 1))
  if [ "$headway_left" -gt 0 ]; then
    headway_open_pipe
  else
    wait
    headway_start_copying
  fi
}

# Where it is a subreaper, a daemon that the attempt has left is its child.
headway_has_daemons() {
  jobs >/dev/null
  headway_children=
  read -r headway_children <"/proc/$$/task/$$/children"
  [ -n "$headway_children" ] && [ "$headway_children" != "$headway_copier" ]
}

# A process that bears the attempt's mark stays above its daemons, since su clears their own.
headway_leave() {
  trap '' TERM
  headway_is_copying && kill "$headway_copier"
  rm -rf "$headway_own"
  if [ -n "$headway_number" ] && headway_has_daemons; then
    # shellcheck disable=SC3045 # Each shell has one of the two.
    ulimit -S -w "$headway_number" || ulimit -S -x "$headway_number"
    cd / || return
    # shellcheck disable=SC2016 # It is for Perl.
    exec /usr/bin/perl -e '$0 = "headway-daemons"; 1 while wait > 0' </dev/null >/dev/null 3>&- 4>&-
  fi
}

headway_number=
exec 4>&2 2>/dev/null
trap headway_leave EXIT
trap exit TERM
trap 'headway_sync; exit' PIPE
mkfifo -m 600 "$headway_own/job" "$headway_own/gate" || exit
headway_start_copying

while read -r headway_name; do
  headway_attempt=$headway_folder/$headway_name
  headway_record=$headway_shared/$headway_name.claim
  headway_is_copying || headway_start_copying
  if headway_claim; then
    # The worker has lent the file, unless the attempt had one already.
    if [ -e "$headway_own/out" ]; then
      kill "$headway_copier"
      wait "$headway_copier"
      exec 4>>"$headway_shared/$headway_name.out"
      headway_start_copying
    fi
    {
      # shellcheck source=/dev/null
      . "$headway_attempt.sh"
      headway_finish $? >>"$headway_record"
    } </dev/null >&3 2>&1 3>&- 4>&-
    headway_await_output
    ! headway_has_daemons || exit
    echo "$headway_name"
    headway_get_ready
  else
    echo "$headway_name"
  fi
done
