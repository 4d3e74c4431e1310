# Copies the output of a supervisor's attempts to a file. The file never uses much more disk space
# than the log's limit, even while no worker is running.
#
# usage: sh copier.sh ATTEMPTS LOG_LIMIT >>FILE 4>>FILE, in the supervisor's own folder
#
# ATTEMPTS is the number of attempts that this process serves. It must be a power of two.
#
# A single cat reads the named pipe "job", standard input and the named pipe "gate", in that order,
# once for each attempt. When it opens "gate", it has therefore copied everything that the job
# wrote. If cat fails to write, this script handles the rest of the current attempt itself, and
# creates these files:
#
#   overflowed   the copier cannot serve another attempt
#   lost         output was lost because the disk was full

# The worker reads the output up to the limit and then only its end, so only these two parts are
# kept.
head=$(($2 + 1048576))
tail=16777216

measure() {
  size=$(stat -L -c %s /proc/self/fd/4)
}

has_room() {
  [ $(($(stat -f -L -c '%a * %S' /proc/self/fd/4))) -ge 8388608 ]
}

# Discards output while the disk is full, so that the job neither blocks nor dies of SIGPIPE. It
# resumes only when 8 MB are free, because the server may have freed a little space in order to
# record a kill. Returns 1 at the end of the output.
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
    # cat has read some output that it could not write.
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
  # This file system cannot punch holes in a file, so only the end of the remaining output is kept.
  tail -c 1048576 || true >lost
}

inputs='job - gate'
left=$1
while [ "$left" -gt 1 ]; do
  inputs="$inputs $inputs"
  left=$((left / 2))
done

# Set the trap before cat starts, because the supervisor continues as soon as cat is running.
trap 'kill $!; wait; exit' TERM
exec 5<&0
(
  trap '' XFSZ
  # Limit the file's size only if there is /proc. Without it the job writes directly to "job", which
  # would lose its only reader when cat stops.
  [ ! -d /proc/self ] || ulimit -f $((head / 512 + 1))
  # Without this padding, cat would map and unmap its buffer for each of its arguments.
  export LC_ALL=C MALLOC_TOP_PAD_=1048576
  # shellcheck disable=SC2086 # The names are split into words on purpose.
  exec cat $inputs
) <&5 5<&- &
wait $!
if [ $? -eq 1 ] && [ -p gate ]; then
  trap - TERM
  overflow
  : <gate
fi
