/** Sends a job's HTTP request, in the job's own JVM. */
package dev.headway.runners.http;
