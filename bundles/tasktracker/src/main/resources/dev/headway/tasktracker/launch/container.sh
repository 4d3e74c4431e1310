# The start of the script that runs an attempt inside a container, usually as its first process.
# It uses only what any /bin/sh has, and sleep.

exec 2>&1
# The account usually has no entry in the image's /etc/passwd, and so no home.
[ -w "${HOME:-}" ] || export HOME=/tmp

headway_note() {
  printf '\036headway %s\n' "$1"
}

# Sets headway_pids and headway_names to the job's living processes, except those that have started their own session.
headway_find() {
  headway_pids=
  headway_names=
  read -r headway_line </proc/$$/stat
  # shellcheck disable=SC2086 # The line is split into its fields.
  set -- ${headway_line##*) }
  headway_session=$4
  for headway_file in /proc/[0-9]*/stat; do
    read -r headway_line 2>/dev/null <"$headway_file" || continue
    headway_pid=${headway_line%% *}
    # shellcheck disable=SC2086
    set -- ${headway_line##*) }
    if [ "$1" != Z ] && [ "$4" = "$headway_session" ] && [ "$headway_pid" != $$ ] && [ "$headway_pid" != "$PPID" ]; then
      headway_name=${headway_line#*\(}
      headway_pids="$headway_pids $headway_pid"
      headway_names="${headway_names:+$headway_names, }${headway_name%\)*}"
    fi
  done
  [ -n "$headway_pids" ]
}

# Only the first process gets the signal, and its end would kill the others at once.
# The exit code is never 0, so that an evicted job does not pass for a finished one.
headway_stop() {
  trap '' TERM
  # shellcheck disable=SC2086 # It is a list.
  if headway_find; then kill -TERM $headway_pids 2>/dev/null; fi
  while headway_find; do sleep 0.1 2>/dev/null || sleep 1; done
  exit 143
}
# Kubernetes sends the image's STOPSIGNAL.
trap headway_stop TERM INT QUIT WINCH

# Sets headway_kills to how many processes the kernel has killed for lack of memory, from either version of cgroups.
# Podman's own record of that is not reliable.
headway_count_kills() {
  headway_kills=0
  for headway_file in /sys/fs/cgroup/memory.events /sys/fs/cgroup/memory/memory.oom_control; do
    if [ -r "$headway_file" ]; then
      while read -r headway_key headway_value; do
        if [ "$headway_key" = oom_kill ]; then headway_kills=$headway_value; fi
      done <"$headway_file"
    fi
  done
}
headway_count_kills
headway_earlier_kills=$headway_kills

# Waits for the command that was just started, whose program is $1. If it fails, the script ends with its exit code.
headway_wait() {
  wait $! 2>/dev/null
  headway_code=$?
  headway_count_kills
  if [ "$headway_kills" -gt "$headway_earlier_kills" ]; then
    headway_earlier_kills=$headway_kills
    headway_advice=${headway_memory:+: its limit is $headway_memory. Raise headway.memory}
    if [ "$headway_code" = 0 ]; then
      headway_note "WARN One of the job's processes was killed because it ran out of memory$headway_advice."
    else
      headway_note "ERROR It was killed because it ran out of memory$headway_advice."
    fi
  elif [ "$headway_code" = 127 ] && [ "$1" = "${1#*/}" ] && ! command -v "$1" >/dev/null; then
    headway_note "ERROR The image has no program $1."
  fi
  [ "$headway_code" = 0 ] || exit "$headway_code"
}

# Fails a job whose background processes have not finished, because they end with the container.
headway_finish() {
  for _ in 1 2 3 4 5; do
    headway_find || return 0
    sleep 1
  done
  if headway_find; then
    headway_note "ERROR Stopped what the job left running in the background: $headway_names. End the script with 'wait'."
    exit 1
  fi
}

