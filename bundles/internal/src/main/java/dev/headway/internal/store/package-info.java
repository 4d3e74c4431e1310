/** The stored records, and the services that store them. */
@Export
package dev.headway.internal.store;

import org.osgi.annotation.bundle.Export;
