/** Testing a connection in a separate process, with the pinned driver that it needs. */
package dev.headway.engines.probe;
