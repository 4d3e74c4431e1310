# Writes the root file system of an image to the tar $1, from this machine's own programs.
# It has BusyBox, and any of bash, python and java that the further arguments name.
set -eu
tar=$1
shift
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cd "$root"
chmod 755 .
mkdir -p bin usr/bin usr/lib etc
mkdir -m 1777 tmp
echo 'root:x:0:0::/:/bin/sh' >etc/passwd

copy_libraries() {
  ldd "$@" 2>/dev/null | grep -o '/[^ :]* (' | cut -d' ' -f1 | grep -v "^$root" | sort -u | xargs -r cp -L --parents -t .
}

cp "$(command -v busybox)" bin/busybox
copy_libraries bin/busybox
for name in $(bin/busybox --list); do
  [ "$name" = busybox ] || ln -s busybox "bin/$name"
done
ln -s ../../bin/busybox usr/bin/env

for part do
  case $part in
    bash)
      cp /bin/bash bin/bash
      copy_libraries bin/bash
      ;;
    python)
      cp -L /usr/bin/python3 usr/bin/python3
      library=$(/usr/bin/python3 -c 'import os; print(os.path.dirname(os.__file__))')
      tar -c --exclude='config-*' --exclude=test --exclude=sitecustomize.py -C / "${library#/}" | tar -x
      copy_libraries usr/bin/python3 "$library"/lib-dynload/*.so
      ;;
    java)
      "$JAVA_HOME/bin/jlink" --output opt/java --no-header-files --no-man-pages \
        --add-modules java.se,jdk.unsupported,jdk.crypto.ec,jdk.httpserver,jdk.management,jdk.net,jdk.zipfs,jdk.security.auth
      opt/java/bin/java -Xshare:dump >/dev/null
      ln -s /opt/java/bin/java usr/bin/java
      copy_libraries "$root/opt/java/bin/java" "$root/opt/java/lib/server/libjvm.so" "$root/opt/java/lib/libzip.so" "$root/opt/java/lib/libnio.so"
      # The native parts of JDBC drivers still link to these.
      for name in libdl.so.2 libpthread.so.0 librt.so.1; do
        cp -L --parents "$(dirname "$(find lib -name libc.so.6)" | sed 's,^,/,')/$name" .
      done
      cp -r --parents /usr/lib/locale/C.utf8 .
      ;;
  esac
done
tar -cf "$tar" .
