/**
 * The commands that manage workers, queues, pools, job-type bundles and the hold after a restore.
 */
package dev.headway.cli.cluster;
