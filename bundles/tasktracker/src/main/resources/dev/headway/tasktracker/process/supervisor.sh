# Runs attempts one at a time, and records their state in files, because the worker may die at any
# moment.
#
# usage: sh supervisor.sh TOKEN FOLDER OWN_FOLDER SHARED_FOLDER LOG_LIMIT 2>>OWN_FOLDER/out
#
# The working directory must be FOLDER. SHARED_FOLDER is relative to it, so that an exit code is
# recorded even if both folders have been moved.
#
# For each attempt, the script reads its NAME from standard input, claims it, runs FOLDER/NAME.sh,
# and echoes NAME once all the output is in SHARED_FOLDER/NAME.out. If the worker has died, it
# finishes the current attempt and exits. It appends these lines to SHARED_FOLDER/NAME.claim, for a
# restarted worker to read:
#
#   supervisor PID TOKEN   the supervisor that claimed the attempt
#   session PID            a command has started, as the leader of a new session
#   leftovers              some command's background processes outlived the last command
#   exit CODE              the last command has ended
#   lost                   some output could not be written
#   synced                 the worker had died, and the job's files have been synced to disk
#
# A job writes to a pipe rather than to the file, because "echo x >/dev/stderr" would truncate the
# file. One copier.sh serves many attempts, and the worker renames its output file to NAME.out for
# each.
#
# NAME.sh sets headway_number, the attempt's marker number, and calls headway_note and
# headway_enter. These three names must not change, because an earlier release may have written
# NAME.sh. Every name here starts with headway_, so that none can overwrite a variable that jobs
# inherit.

headway_token=$1
headway_folder=$2
headway_own=$3
headway_shared=$4
headway_limit=$5

# Claims the attempt. With noclobber, the shell creates the file atomically, and only if it is
# absent.
headway_claim() {
  set -C
  true >"$headway_claim_file"
  headway_claimed=$?
  set +C
  [ "$headway_claimed" -eq 0 ] || return
  # If the disk is full, delete the claim file and fail, so that the worker can try again.
  echo "supervisor $$ $headway_token" >>"$headway_claim_file" || ! rm -f "$headway_claim_file"
}

# Writes one of Headway's own lines to the job's output. The argument is a log level and then the
# text.
headway_note() {
  printf '\036headway %s\n' "$1"
}

# Runs before each command, in the subshell that then executes the command. It records the session
# id, which is the subshell's pid. $$ is the parent's pid in a subshell, so the pid is read from
# /proc.
headway_enter() {
  [ ! -e "$headway_attempt.stop" ] || exit 143
  if cd -P /proc/self 2>/dev/null; then
    echo "session ${PWD##*/}" >>"$headway_folder/$headway_claim_file"
  fi
  cd "$1" && unset OLDPWD
}

headway_finish() {
  while read -r headway_key headway_value; do
    if [ "$headway_key" = session ] && kill -0 "-$headway_value" 2>/dev/null; then
      echo leftovers
    fi
  done <"$headway_claim_file"
  echo "exit $1"
}

# Opens the job's output pipe. If /proc allows it, this is the copier's anonymous input pipe. A
# process that reopens a named pipe, as through /dev/stderr, would block for ever once the copier
# has exited.
headway_open_pipe() {
  # BusyBox's shell gives up the open if a child exits while it blocks.
  command exec 3>"$headway_own/job" || exec 3>"$headway_own/job"
  [ ! -p "/proc/$headway_copier/fd/0" ] || exec 3>"/proc/$headway_copier/fd/0"
}

headway_start_copying() {
  headway_attempts_left=256
  exec 3>&-
  : | (cd "$headway_own" && exec /bin/sh "${0%/*}/copier.sh" "$headway_attempts_left" "$headway_limit") >&4 &
  headway_copier=$!
  headway_open_pipe
  headway_is_copying
}

# Succeeds if the copier is alive. "jobs" makes the shell reap a child that has died.
headway_is_copying() {
  jobs >/dev/null
  kill -0 "$headway_copier"
}

headway_await_output() {
  exec 3>&-
  headway_is_copying || exit
  # This blocks until the copier has copied everything. If a daemon holds the pipe open, the worker
  # ends the wait with SIGTERM.
  true >"$headway_own/gate" || exit
  if [ -e "$headway_own/overflowed" ]; then
    [ ! -e "$headway_own/lost" ] || echo lost >>"$headway_claim_file"
    exit
  fi
}

# Syncs the job's files when the worker has died. A running worker does this itself, later and for
# many attempts at once.
headway_sync() {
  sync -f "$headway_shared" && echo synced >>"$headway_claim_file"
}

headway_prepare_next() {
  headway_attempts_left=$((headway_attempts_left - 1))
  if [ "$headway_attempts_left" -gt 0 ]; then
    headway_open_pipe
  else
    wait
    headway_start_copying
  fi
}

# Succeeds if the attempt left a daemon. If this shell is a subreaper, such a daemon is now its
# child.
headway_has_daemons() {
  jobs >/dev/null
  headway_children=
  read -r headway_children <"/proc/$$/task/$$/children"
  [ -n "$headway_children" ] && [ "$headway_children" != "$headway_copier" ]
}

# Runs at exit. If daemons remain, this process stays as their parent and takes the attempt's marker
# number, so that they can still be found after su has reset their own.
headway_on_exit() {
  trap '' TERM
  headway_is_copying && kill "$headway_copier"
  rm -rf "$headway_own"
  if [ -n "$headway_number" ] && headway_has_daemons; then
    # shellcheck disable=SC3045 # Each shell supports one of the two options.
    ulimit -S -w "$headway_number" || ulimit -S -x "$headway_number"
    cd / || return
    # shellcheck disable=SC2016 # Perl expands $0, not the shell.
    exec /usr/bin/perl -e '$0 = "headway-daemons"; 1 while wait > 0' </dev/null >/dev/null 3>&- 4>&-
  fi
}

headway_number=
exec 4>&2 2>/dev/null
trap headway_on_exit EXIT
trap exit TERM
trap 'headway_sync; exit' PIPE
mkfifo -m 600 "$headway_own/job" "$headway_own/gate" || exit
headway_start_copying

while read -r headway_name; do
  headway_attempt=$headway_folder/$headway_name
  headway_claim_file=$headway_shared/$headway_name.claim
  headway_is_copying || headway_start_copying
  if headway_claim; then
    # The worker normally renames "out" to the attempt's output file. If the attempt already had
    # such a file, restart the copier so that it appends to that one.
    if [ -e "$headway_own/out" ]; then
      kill "$headway_copier"
      wait "$headway_copier"
      exec 4>>"$headway_shared/$headway_name.out"
      headway_start_copying
    fi
    {
      # shellcheck source=/dev/null
      . "$headway_attempt.sh"
      headway_finish $? >>"$headway_claim_file"
    } </dev/null >&3 2>&1 3>&- 4>&-
    headway_await_output
    ! headway_has_daemons || exit
    echo "$headway_name"
    headway_prepare_next
  else
    echo "$headway_name"
  fi
done
