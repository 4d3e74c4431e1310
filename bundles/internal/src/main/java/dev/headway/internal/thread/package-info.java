/** A main loop for threads that must survive their own errors. */
@Export
package dev.headway.internal.thread;

import org.osgi.annotation.bundle.Export;
