/** Runs each attempt of a worker as a Pod of Kubernetes. */
package dev.headway.kubernetes;
