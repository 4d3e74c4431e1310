/** The job properties that concern containers and Pods. */
@Export
package dev.headway.internal.container;

import org.osgi.annotation.bundle.Export;
