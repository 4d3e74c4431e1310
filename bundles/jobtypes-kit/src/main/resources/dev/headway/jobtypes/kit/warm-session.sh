# Leads the session of a warm JVM. When the JVM exits, this reports its exit code, deletes its
# folder and kills whatever it has left running. SIGTERM ends the JVM only if it is idle.
#
# usage: sh FOLDER/warm-session.sh MARKER COMMAND... 4>FOLDER/replies 8>FOLDER/output

folder=${0%/*}
marker=$1
shift

(
  # shellcheck disable=SC3045 # Each shell supports one of the two options.
  ulimit -S -w "$marker" || ulimit -S -x "$marker"
  exec "$@" <>"$folder/requests" >&8 2>&8 4>&- 8>&-
) &
jvm=$!
exec 8>&-

trap 'rmdir "$folder"/idle.* && kill "$jvm"' TERM
while
  wait "$jvm"
  status=$?
  kill -0 "$jvm"
do :; done

echo "ended $status" >&4
rm -rf "$folder"
kill -KILL 0
