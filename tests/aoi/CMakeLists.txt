fray_test(aoi fray::aoi)
# The brute force that views are compared with is too slow unoptimised.
target_compile_options(aoi_test PRIVATE -O1)
