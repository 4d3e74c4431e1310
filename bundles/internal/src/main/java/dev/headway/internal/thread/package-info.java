/** Threads that must outlast their own errors. */
@Export
package dev.headway.internal.thread;

import org.osgi.annotation.bundle.Export;
