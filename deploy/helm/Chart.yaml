apiVersion: v2
name: headway
description: A workflow scheduler for data engineers. Two servers on PostgreSQL, and a worker that runs each job as a Pod.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
