"""The certificates about finite classes: their dimensions, and extremal families."""

from shatter.certificates.finite_dimensions import DimensionsCertificate
from shatter.certificates.finite_family import FamilyCertificate

# A plain union, so that it merges into the union of all certificates.
FiniteCertificate = DimensionsCertificate | FamilyCertificate
