/**
 * What Headway keeps on disk. A write is atomic, and durable when it returns. A database that fails
 * shows as a {@link dev.headway.core.RefusedException}.
 */
@Export
@Version("1.1.0")
package dev.headway.core.store;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
