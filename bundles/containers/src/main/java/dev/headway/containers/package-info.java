/** Runs the jobs that name an image, with Podman or Docker. */
package dev.headway.containers;
