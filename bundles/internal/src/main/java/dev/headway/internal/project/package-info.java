/** Projects, their versions and their properties. */
@Export
package dev.headway.internal.project;

import org.osgi.annotation.bundle.Export;
