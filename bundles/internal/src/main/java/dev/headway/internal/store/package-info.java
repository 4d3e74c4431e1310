/** What is stored, and the services that store it. */
@Export
package dev.headway.internal.store;

import org.osgi.annotation.bundle.Export;
