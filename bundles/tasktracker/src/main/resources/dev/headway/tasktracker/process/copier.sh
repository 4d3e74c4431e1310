# Copies the output of a supervisor's attempts to a file, which never takes much more of the disk than
# the log's limit, whether or not a worker is there.
#
# usage: sh copier.sh ATTEMPTS LOG_LIMIT >>FILE 4>>FILE, in the supervisor's own folder
#
# ATTEMPTS is how many it serves, a power of two.
#
# One cat reads the named pipe "job", standard input and the named pipe "gate" in turns, so once it has
# opened the gate, it has copied all that the job wrote. If it cannot write, this finishes the present
# attempt and leaves these files:
#
#   overflowed   it serves no further attempt
#   lost         the cause was not the limit, so the disk was full

# The worker reads up to the limit, and then only the end.
head=$(($2 + 1048576))
tail=16777216

measure() {
  size=$(stat -L -c %s /proc/self/fd/4)
}

has_room() {
  [ $(($(stat -f -L -c '%a * %S' /proc/self/fd/4))) -ge 8388608 ]
}

# The job must neither die of SIGPIPE nor wait, so its output is dropped. The first space that is freed
# is not taken, since the server may have freed it in order to store a kill. Fails at the output's end.
drop_until_room() {
  true >lost
  while block=$(dd bs=65536 count=1 | tr '\0' ' ' && echo .) && [ "$block" != . ]; do
    if has_room; then
      printf '\n\036headway WARN Some output is left out here.\n%s' "${block%.}"
      return 0
    fi
  done
  return 1
}

overflow() {
  true >overflowed
  measure
  if [ "$size" -lt "$head" ]; then
    drop_until_room || return
  else
    # cat has read more than it wrote.
    printf '\n\036headway WARN Some output is left out here.\n'
  fi
  while measure; do
    before=$size
    if ! dd bs=65536 count=64; then
      drop_until_room || return
    elif measure && [ "$size" -eq "$before" ]; then
      return
    fi
    if [ "$size" -gt $((head + tail)) ]; then
      fallocate -p -o "$head" -l $((size - head - tail)) /proc/self/fd/4 || break
    fi
  done
  # This file system cannot free the middle of a file.
  tail -c 1048576 || true >lost
}

turns='job - gate'
left=$1
while [ "$left" -gt 1 ]; do
  turns="$turns $turns"
  left=$((left / 2))
done

# Before cat starts, since the supervisor goes on as soon as it has.
trap 'kill $!; wait; exit' TERM
exec 5<&0
(
  trap '' XFSZ
  # Without /proc the job writes to "job" itself, which would lose its only reader.
  [ ! -d /proc/self ] || ulimit -f $((head / 512 + 1))
  # cat would otherwise map and unmap its buffer for each of the names.
  export LC_ALL=C MALLOC_TOP_PAD_=1048576
  # shellcheck disable=SC2086 # The names are split into words on purpose.
  exec cat $turns
) <&5 5<&- &
wait $!
if [ $? -eq 1 ] && [ -p gate ]; then
  trap - TERM
  overflow
  : <gate
fi
