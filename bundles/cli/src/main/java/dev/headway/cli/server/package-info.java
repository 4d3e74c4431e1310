/**
 * The commands that start a server or a worker, back up or restore the store, and install engines.
 */
package dev.headway.cli.server;
