<p>tea</p>
