{{/* Each of these takes a list of the chart's context and a component, which is server or worker. */}}

{{- define "headway.labels" -}}
app.kubernetes.io/name: headway
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* A Pod is reachable by name before it is ready, because a worker becomes ready only after it has reached a server. */}}
{{- define "headway.headlessService" -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ (first .).Release.Name }}-{{ last . }}
  labels: {{- include "headway.labels" . | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "headway.labels" . | nindent 4 }}
{{- end }}

{{- define "headway.pod" -}}
serviceAccountName: {{ (first .).Release.Name }}-{{ last . }}
automountServiceAccountToken: {{ eq (last .) "worker" }}
enableServiceLinks: false
{{- with (first .).Values.imagePullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: 999
  runAsGroup: 999
  fsGroup: 999
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "headway.container" -}}
name: {{ last . }}
image: {{ required "Set image to the image that you have built from deploy/Dockerfile." (first .).Values.image | quote }}
imagePullPolicy: {{ (first .).Values.imagePullPolicy }}
ports:
  - {name: http, containerPort: 8081}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
resources: {{- toYaml (index (first .).Values (last .)).resources | nindent 2 }}
# The first start of a new release may migrate the database.
startupProbe:
  httpGet: {path: /health/live, port: http}
  periodSeconds: 2
  timeoutSeconds: 5
  failureThreshold: 300
livenessProbe:
  httpGet: {path: /health/live, port: http}
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /health/ready, port: http}
  periodSeconds: 3
  timeoutSeconds: 5
{{- end }}

{{/* Takes a map of settings. Helm reads every number as a float, and would print a large one with an exponent. */}}
{{- define "headway.properties" -}}
{{- range $key, $value := . }}
{{ $key }}={{ (kindIs "float64" $value) | ternary (int64 $value) $value | toString | replace "\\" "\\\\" | replace "\n" "\\n" }}
{{- end }}
{{- end }}
