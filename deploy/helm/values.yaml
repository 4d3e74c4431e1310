# Required: the image that you have built from deploy/Dockerfile, with its tag.
image: ""
imagePullPolicy: IfNotPresent
# The names of Secrets for pulling that image. The jobs' Pods use them too, unless their template names its own.
imagePullSecrets: []

# Required: such as jdbc:postgresql://db/headway?user=headway, without the password.
database: ""

# The Secret with the keys db-password, admin-password, worker-token and secret-key. The chart generates none of them,
# because a new secret-key would make the stored secrets unreadable.
secret: headway

server:
  replicas: 2
  # Lines of conf/headway.properties, such as azkaban.webserver.url: https://headway.example.org
  settings: {}
  # Further variables, as in a container's env.
  env: []
  # For a cloud's role that gives access to S3.
  serviceAccountAnnotations: {}
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 2Gi}

worker:
  # How many Pods of jobs may exist at once.
  slots: 50
  settings: {}
  env: []
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 2Gi}
  # The worker keeps what it knows of its Pods here, and the directories of runs.
  volume:
    size: 20Gi
    storageClassName: null
    # With ReadWriteMany, the jobs of a run can share their directory.
    accessMode: ReadWriteOnce

jobs:
  # Default: the release's. Another one must exist, and keeps the worker from the servers' Secrets.
  namespace: ""
  # The image of the jobs that name none. Default: Headway's own
  image: ""
  # With true, the jobs of a run share their directory on the worker's volume. Every node that runs jobs must be able to
  # mount that at once, and they must run in the release's namespace.
  shareDirectory: false
  # Pod manifests by name. The one named default is for the jobs that name none.
  templates: {}
