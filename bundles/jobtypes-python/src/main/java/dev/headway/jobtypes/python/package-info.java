/** The job type {@code python}. Its launcher, which runs inside the job, is among the resources. */
package dev.headway.jobtypes.python;
