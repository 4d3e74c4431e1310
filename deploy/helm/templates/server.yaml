{{- $server := list . "server" }}
{{- $name := printf "%s-server" .Release.Name }}
{{- $settings := include "headway.properties" .Values.server.settings -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{- include "headway.labels" $server | nindent 4 }}
  annotations: {{- toYaml .Values.server.serviceAccountAnnotations | nindent 4 }}
---
# The settings can hold passwords.
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "headway.labels" $server | nindent 4 }}
data:
  headway.properties: {{ b64enc $settings | quote }}
---
{{ include "headway.headlessService" $server }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "headway.labels" $server | nindent 4 }}
spec:
  selector: {{- include "headway.labels" $server | nindent 4 }}
  ports:
    - {name: http, port: 8081, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- include "headway.labels" $server | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "headway.labels" $server | nindent 6 }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{- include "headway.labels" $server | nindent 4 }}
spec:
  serviceName: {{ $name }}
  replicas: {{ .Values.server.replicas }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "headway.labels" $server | nindent 6 }}
  template:
    metadata:
      labels: {{- include "headway.labels" $server | nindent 8 }}
      annotations:
        headway.dev/settings: {{ sha256sum $settings }}
    spec:
      {{- include "headway.pod" $server | nindent 6 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "headway.labels" $server | nindent 14 }}
      containers:
        - {{ include "headway.container" $server | indent 10 | trim }}
          args:
            - server
            - --home=/var/lib/headway
            - --bind=0.0.0.0
            - --port=8081
            - --slots=0
            - --advertise=http://$(POD_NAME).{{ $name }}.{{ .Release.Namespace }}.svc:8081
            - {{ printf "--db=%s" (required "Set database to the JDBC URL of PostgreSQL." .Values.database) | quote }}
          env:
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: HEADWAY_JAVA_OPTIONS, value: "-XX:MaxRAMPercentage=60"}
            {{- range $variable, $key := dict "HEADWAY_DB_PASSWORD" "db-password" "HEADWAY_ADMIN_PASSWORD" "admin-password" "HEADWAY_WORKER_TOKEN" "worker-token" "HEADWAY_SECRET_KEY" "secret-key" }}
            - {name: {{ $variable }}, valueFrom: {secretKeyRef: {name: {{ $.Values.secret | quote }}, key: {{ $key }}}}}
            {{- end }}
            {{- with .Values.server.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          volumeMounts:
            - {name: home, mountPath: /var/lib/headway}
            - {name: settings, mountPath: /var/lib/headway/conf, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        # Everything that a server must keep is in the database.
        - {name: home, emptyDir: {}}
        - {name: settings, secret: {secretName: {{ $name }}}}
        - {name: tmp, emptyDir: {}}
