{{- $worker := list . "worker" }}
{{- $name := printf "%s-worker" .Release.Name }}
{{- $namespace := .Values.jobs.namespace | default .Release.Namespace }}
{{- $own := dict "headway.kubernetes.namespace" $namespace "headway.kubernetes.image" (.Values.jobs.image | default .Values.image) "headway.kubernetes.templates" "/etc/headway/pods" }}
{{- if .Values.jobs.shareDirectory }}
{{- if ne $namespace .Release.Namespace }}
{{- fail "jobs.shareDirectory needs the jobs to run in the release's namespace, where the worker's volume is." }}
{{- end }}
{{- $_ := set $own "headway.kubernetes.shared.claim" $name }}
{{- end }}
{{- $settings := include "headway.properties" (merge $own .Values.worker.settings) }}
{{- $trackers := list }}
{{- range until (int .Values.server.replicas) }}
{{- $trackers = append $trackers (printf "http://%s-server-%d.%s-server.%s.svc:8081" $.Release.Name . $.Release.Name $.Release.Namespace) }}
{{- end -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{- include "headway.labels" $worker | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ $namespace | quote }}
  labels: {{- include "headway.labels" $worker | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [create, get, list, watch, delete]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [""], resources: [secrets], verbs: [create, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ $namespace | quote }}
  labels: {{- include "headway.labels" $worker | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "headway.labels" $worker | nindent 4 }}
data:
  headway.properties: {{ b64enc $settings | quote }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  labels: {{- include "headway.labels" $worker | nindent 4 }}
data:
  {{- $templates := deepCopy .Values.jobs.templates }}
  {{- $pullSecrets := list }}
  {{- range .Values.imagePullSecrets }}
  {{- $pullSecrets = append $pullSecrets (dict "name" .) }}
  {{- $templates = merge $templates (dict "default" (dict "kind" "Pod")) }}
  {{- end }}
  {{- range $template, $pod := $templates }}
  {{- if $pullSecrets }}
  {{- $pod = merge $pod (dict "spec" (dict "imagePullSecrets" $pullSecrets)) }}
  {{- end }}
  {{ $template }}.yaml: {{ toYaml $pod | quote }}
  {{- end }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $name }}
  labels: {{- include "headway.labels" $worker | nindent 4 }}
spec:
  accessModes: [{{ .Values.worker.volume.accessMode }}]
  {{- if kindIs "string" .Values.worker.volume.storageClassName }}
  storageClassName: {{ .Values.worker.volume.storageClassName | quote }}
  {{- end }}
  resources:
    requests: {storage: {{ .Values.worker.volume.size }}}
---
{{ include "headway.headlessService" $worker }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{- include "headway.labels" $worker | nindent 4 }}
spec:
  serviceName: {{ $name }}
  replicas: 1
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "headway.labels" $worker | nindent 6 }}
  template:
    metadata:
      labels: {{- include "headway.labels" $worker | nindent 8 }}
      annotations:
        headway.dev/settings: {{ sha256sum $settings }}
    spec:
      {{- include "headway.pod" $worker | nindent 6 }}
      containers:
        - {{ include "headway.container" $worker | indent 10 | trim }}
          args:
            - worker
            - --launcher=kubernetes
            - --home=/var/lib/headway
            - --bind=0.0.0.0
            - --port=8081
            - --slots={{ int .Values.worker.slots }}
            - --advertise=http://{{ $name }}-0.{{ $name }}.{{ .Release.Namespace }}.svc:8081
            - --tracker={{ join "," $trackers }}
          env:
            - {name: HEADWAY_JAVA_OPTIONS, value: "-XX:MaxRAMPercentage=60"}
            - {name: HEADWAY_WORKER_TOKEN, valueFrom: {secretKeyRef: {name: {{ .Values.secret | quote }}, key: worker-token}}}
            {{- with .Values.worker.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          volumeMounts:
            - {name: home, mountPath: /var/lib/headway}
            - {name: settings, mountPath: /var/lib/headway/conf, readOnly: true}
            - {name: templates, mountPath: /etc/headway/pods, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: home, persistentVolumeClaim: {claimName: {{ $name }}}}
        - {name: settings, secret: {secretName: {{ $name }}}}
        - {name: templates, configMap: {name: {{ $name }}}}
        - {name: tmp, emptyDir: {}}
