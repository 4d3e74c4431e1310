# Fetches a Pod's files from the worker at the URL $1, with the token in the file $2, into the working directory.
# It keeps trying, because the worker may be restarting. The worker ends a Pod that tries for too long.
set -eu

if command -v curl >/dev/null; then
  set -- curl --fail --silent --show-error --noproxy '*' --connect-timeout 5 --speed-time 60 --output files.tar --data-binary "@$2" "$1"
elif command -v wget >/dev/null; then
  unset http_proxy https_proxy
  set -- wget -q -O files.tar "--post-file=$2" "$1"
else
  echo "The image in headway.kubernetes.image needs curl or wget, and tar." >&2
  exit 1
fi

until "$@"; do
  sleep 1
done
tar -xof files.tar
rm files.tar
