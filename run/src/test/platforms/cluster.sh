# Starts a Kubernetes cluster of one node inside a sandbox, with its files in the working directory, and waits until it is ready.
# $1 is the node's address and $2 the cgroup of its Pods. With api-only as $3 it starts only etcd and the API server.
set -eu
address=$1
cgroup=$2
here=$PWD

start() {
  name=$1
  shift
  setsid "$@" >>"$name.log" 2>&1 </dev/null &
  echo $! >"$name.pid"
}

openssl genrsa -out account.key 2048 2>/dev/null
token=$(openssl rand -hex 16)
echo "$token,admin,1,system:masters" >tokens.csv
cat >kubeconfig <<END
apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: "https://$address:6443", certificate-authority: $here/certs/apiserver.crt}}]
users: [{name: test, user: {token: "$token"}}]
contexts: [{name: test, context: {cluster: test, user: test}}]
END
export KUBECONFIG="$here/kubeconfig"

start etcd etcd --data-dir etcd --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379 \
  --listen-peer-urls http://127.0.0.1:2380 --unsafe-no-fsync
# A test stops the API server, and starts it again with this script.
cat >apiserver.sh <<END
setsid kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir certs --bind-address $address --advertise-address $address \
  --service-cluster-ip-range 10.96.0.0/24 --service-account-key-file account.key --service-account-signing-key-file account.key \
  --service-account-issuer https://$address:6443 --token-auth-file tokens.csv --authorization-mode RBAC \
  --kubelet-preferred-address-types InternalIP >>apiserver.log 2>&1 </dev/null &
echo \$! >apiserver.pid
until kubectl get --raw /readyz >/dev/null 2>&1; do sleep 0.3; done
END
sh apiserver.sh
if [ "${3:-}" = api-only ]; then
  until kubectl create serviceaccount default >/dev/null 2>&1; do sleep 0.3; done
  exit
fi

mkdir -p cni flex
cat >cni/pods.conflist <<END
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "pods0", "isDefaultGateway": true, "hairpinMode": true,
 "ipam": {"type": "host-local", "subnet": "10.88.0.0/24"}}]}
END
cat >containerd.toml <<END
version = 2
disabled_plugins = ["io.containerd.snapshotter.v1.aufs", "io.containerd.snapshotter.v1.btrfs", "io.containerd.snapshotter.v1.devmapper",
  "io.containerd.snapshotter.v1.zfs", "io.containerd.internal.v1.opt", "io.containerd.internal.v1.tracing", "io.containerd.tracing.processor.v1.otlp"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "localhost/pause:1"
  restrict_oom_score_adj = true
  disable_apparmor = true
  [plugins."io.containerd.grpc.v1.cri".cni]
    bin_dir = "/usr/lib/cni"
    conf_dir = "$here/cni"
END
start containerd containerd --config containerd.toml

cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: $address
readOnlyPort: 0
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
cgroupRoot: /$cgroup
failSwapOn: false
oomScoreAdj: 0
maxOpenFiles: $(prlimit --nofile --output HARD --noheadings)
makeIPTablesUtilChains: false
resolvConf: ""
clusterDNS: [$address]
clusterDomain: cluster.local
volumePluginDir: $here/flex
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 50Mi}
featureGates: {KubeletInUserNamespace: true}
END
start scheduler kube-scheduler --kubeconfig kubeconfig --leader-elect=false --secure-port 0
start controllers kube-controller-manager --kubeconfig kubeconfig --leader-elect=false --secure-port 0 \
  --service-account-private-key-file account.key --root-ca-file certs/apiserver.crt --flex-volume-plugin-dir flex
start kubelet kubelet --config kubelet.yaml --kubeconfig kubeconfig --hostname-override node --node-ip "$address"

# A packet to a Service needs a route before it is redirected. With the zeros, the proxy leaves the kernel's settings alone.
ip route add 10.96.0.0/24 dev lo
start proxy kube-proxy --kubeconfig kubeconfig --hostname-override node --cluster-cidr 10.88.0.0/24 --oom-score-adj 0 \
  --conntrack-max-per-core 0 --conntrack-tcp-timeout-established 0 --conntrack-tcp-timeout-close-wait 0 --iptables-localhost-nodeports=false
printf 'cluster.local {\n bind %s\n kubernetes {\n kubeconfig %s\n ttl 1\n }\n}\n' "$address" "$KUBECONFIG" >Corefile
start dns coredns -conf Corefile

until kubectl get serviceaccount default >/dev/null 2>&1 && kubectl wait node/node --for condition=Ready >/dev/null 2>&1; do sleep 0.3; done
