/** A clock that does not follow short jumps of the machine's. */
@Export
package dev.headway.internal.time;

import org.osgi.annotation.bundle.Export;
