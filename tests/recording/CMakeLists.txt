fray_test(recording fray::checkpoint fray::recording fray::sim)
