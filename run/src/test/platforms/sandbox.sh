# Prepares new namespaces for a container engine or a cluster, and holds them until its input ends.
# $1 is a scratch folder. With $2, the namespaces include a network, whose node has that address.
set -eu
scratch=$1

# The daemons keep their state in these.
for folder in /run /var/lib /var/log /var/cache /var/tmp /etc/cni; do
  if [ -d "$folder" ]; then
    mkdir -p "$scratch$folder"
    case $scratch/:$PWD/ in
      "$folder"/* | *:"$folder"/*) ;;
      *) mount --bind "$scratch$folder" "$folder" ;;
    esac
  fi
done
mount -t tmpfs tmpfs /dev/shm

if [ $# -gt 1 ]; then
  hostname node
  ip link set lo up
  ip addr add "$2/32" dev lo
  # The daemons would write settings of the whole machine. Those of the network belong to the namespace.
  mount --bind /proc/sys/net /proc/sys/net
  mount --rbind /proc/sys /proc/sys
  mount -o remount,bind,ro /proc/sys
fi
mount --make-rshared /
echo ready
# As the first process of a pid namespace, a shell that is waiting reaps the daemons' orphans.
exec 3<&0
cat <&3 &
wait
